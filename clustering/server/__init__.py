"""What visitors share: the work queue and the memory budget. Nothing here needs Streamlit."""
