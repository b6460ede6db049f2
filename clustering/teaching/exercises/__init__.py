"""Problems to work on paper, their marking and their printed sheet."""
