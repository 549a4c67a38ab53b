# What a room or thing can be.

# The engine relies on the order of these three, and looks through what is shut only if it is transparent.
trait transparent
trait plural
state shut or open for openable

trait scenery       # cannot be taken, and is not listed
trait fixed         # cannot be taken
trait container
trait supporter
trait enterable
trait vehicle       # is enterable, and goes where its rider does
trait openable
trait lockable
trait opener        # is the key to something
trait switchable
trait wearable
trait edible
trait door
trait person
trait playable: player
trait male
trait female
trait proper        # takes no article
trait takes_an
trait takes_some
trait introduced    # has an `initially` text
trait unlit         # a room that is always dark

state locked or unlocked for lockable
state on or off for switchable
state worn for wearable
state moved for introduced
state visited

property matching_key, destination, front, back

thing player "[yourself|myself]", also me, myself
  proper, scenery

condition portable it: not (it is scenery or it is fixed or it is a person or it is a door or it is enterable)
condition holder it: it is a container or it is a supporter or it is a person

# Parts extend this for a person who is in no state to do anything.
condition idle it: it is nothing

# These say which things a verb prefers, and which ALL means.
condition held it: it is carried by actor and it is not worn and it is not second
condition loose it: it is portable and it is not inside actor and
  (place of it is here or place of it is place of actor or place of it is a supporter)
condition taken_from it: it is in second and it is portable
condition someone it: it is a person and it is not actor or it is player and actor is a person

synonym n for north
synonym s for south
synonym e for east
synonym w for west
synonym ne for northeast
synonym sw for southwest
synonym nw for northwest
synonym se for southeast
synonym u for up
synonym d for down
synonym exit, leave for out
