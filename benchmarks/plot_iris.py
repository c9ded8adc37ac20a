"""What a scikit-learn user runs to get a tree as a PDF."""

import sys

import matplotlib.pyplot as plt
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier, plot_tree

iris = load_iris()
model = DecisionTreeClassifier(random_state=0).fit(iris.data, iris.target)
plot_tree(model, feature_names=iris.feature_names, class_names=list(iris.target_names), filled=True)
plt.savefig(sys.argv[1])
