"""Forward model approximation (Dockhorn and Apeldoorn, 2018): a game as hierarchical knowledge bases."""
