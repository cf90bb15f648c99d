"""Association rule mining for unknown games (Dockhorn, Saxton and Kruse): traces to rules and endings."""
