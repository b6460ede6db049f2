from clustering.ui.overview import show_overview

show_overview()
