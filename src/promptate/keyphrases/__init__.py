"""Methods that ask about a whole document."""
