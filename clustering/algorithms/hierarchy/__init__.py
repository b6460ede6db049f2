"""What AGNES and DIANA share: the tree, its cut and its dendrogram."""
