"""Game engine search (Guzdial, Li and Riedl, 2017): rules from footage, with no record of the buttons."""
