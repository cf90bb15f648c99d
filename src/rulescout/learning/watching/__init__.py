"""Game engine search (IJCAI 2017): rules from footage, with no record of the buttons."""
