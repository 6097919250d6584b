all:
	brcc -DSHIFT=1 -o brookgenfiles/physics src/physics.br
