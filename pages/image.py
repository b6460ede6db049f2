from clustering.ui.image_page import show_compression

show_compression()
