# 120 made-up residents of a made-up town. No row describes a real person.
from: residents.csv
