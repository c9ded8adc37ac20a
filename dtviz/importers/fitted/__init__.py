"""What the importers of scikit-learn, XGBoost and LightGBM share."""
