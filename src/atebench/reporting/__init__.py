"""From finished runs to tables, curves and a page."""
