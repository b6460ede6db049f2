"""The Streamlit pages and the player."""
