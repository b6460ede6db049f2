from clustering.ui.compression import show_compression

show_compression()
