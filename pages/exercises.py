from clustering.ui.exercises import show_exercises

show_exercises()
