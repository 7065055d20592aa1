"""Times lpf and other inference tools on the same instances; scripts/peers is the way in."""
