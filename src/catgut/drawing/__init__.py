"""Figures.

A layout puts curves and labels on a `Canvas`, and a back end writes that as SVG, PNG, PDF or TikZ.
`figures.draw` chooses the layout and the back end.
"""
