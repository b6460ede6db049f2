from clustering.ui.comparison import show_comparison

show_comparison()
