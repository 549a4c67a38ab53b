# What the player sees of a thing that `wanders`, unless the story says otherwise.

reply arrives it "[A it] [if it is plural]arrive[else]arrives[end]."
reply leaves it "[The it] [if it is plural]leave[else]leaves[end]."
