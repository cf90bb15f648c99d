"""Ridge, the bundled side-scrolling platform game. It is shown as pixels, to be watched or played."""
