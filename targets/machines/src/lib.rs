//! Links a game, the engine and drivers into an image for one machine.
