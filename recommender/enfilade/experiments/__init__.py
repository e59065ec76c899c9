"""Controlled experiments on the live guide, after section 4 of Pechenizkiy and Calders (2007)."""
