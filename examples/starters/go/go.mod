module example.com/my-function

go 1.21
