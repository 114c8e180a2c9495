"""From a folder to a glossary."""
