# A figure that each thing has, and a number that some things keep.

title "The Apiary"

measure sweetness
trait hive
number honey 0 to 9 for hive

room garden "Garden"
  thing skep "straw skep"
    hive, fixed, honey 1
  thing clover "head of clover"
    sweetness 3
  thing dock "dock leaf"

action "feed THING:hive with THING:held":
  if noun is not a hive or sweetness of second is 0: refuse "The bees are not interested."
  add sweetness of second to honey of noun
  remove second
  "[The noun] now holds [honey of noun] combs."

test "clover makes honey"
  > feed skep with dock
  expect "not interested"
  > feed skep with clover
  expect honey of skep is 4
