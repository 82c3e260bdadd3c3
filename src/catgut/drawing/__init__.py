"""Figures. A layout makes a `Picture` of curves and labels, and a back end writes it as SVG, PNG, PDF or TikZ."""
