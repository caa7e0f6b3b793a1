"""The chance that a round confirms, and the size for a wanted chance. None of it decides."""
