from clustering.ui.home import show_home

show_home()
