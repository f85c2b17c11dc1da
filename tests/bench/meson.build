executable('bench-views', 'views.c', dependencies: graphics)
