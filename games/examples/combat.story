# A plain fight, a foe with its own bane, and a defeat that is not the end.

title "The Toll Bridge"
include combat
use throw at, punch

room bank "River Bank"
  north to bridge and back
  east to hovel and back
  thing stick "ash stick"
    weapon, might 10
  thing sword "old sword"
    weapon, might 40

room bridge "Toll Bridge"
  person troll "troll", also he
    fighter, stamina 4, might 20
    thing purse "purse"
    instead of examine: health it

room hovel "Hovel"
  person witch "witch", also she
    bane water
  thing pail "pail"
    container
    thing water "water"
      article "some"

replace routine player_beaten:
  "The planks rush up. You wake among the reeds."
  move player to bank

extend routine foe_beaten it:
  if it is witch:
    remove witch
    refuse "She melts, complaining."

test "a good weapon wins, and wounds heal", dice 50
  > take all. north. kill troll
  expect "You swing the old sword. The troll is badly hurt."
  > examine troll
  expect "badly hurt"
  > attack troll with sword
  expect "The troll is slain. The purse falls to the ground."
  > diagnose
  expect wounds of player is 3
  > z. z. z. z. z. z. z
  expect wounds of player is 2

test "bare hands lose", dice 50
  > north. kill troll
  expect "You lash out. The troll is bruised."
  > hit troll with fists. kill me. wait
  expect "The planks rush up. You wake among the reeds."
  > diagnose
  expect "unhurt"

test "the troll heals too", dice 50
  > north. punch troll. south
  expect wounds of troll is 1
  > z. z. z. z. z. z. z
  expect wounds of troll is 0

test "one command beats the witch", dice 50
  > east. attack witch
  expect "Violence won't help."
  > take pail. throw water at witch
  expect "She melts"
