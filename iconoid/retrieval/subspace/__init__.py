"""Clusters that are tight in some dimensions and spread out in the rest (Coelho, Valle, dos Santos and Araújo)."""
