from django import contrib

site = contrib.layers.flatten
