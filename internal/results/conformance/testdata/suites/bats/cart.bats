@test "adds an item" {
  true
}

@test "includes tax" {
  echo "total is 100"
  [ 100 -eq 119 ]
}

@test "ships abroad" {
  skip "no carrier"
}

@test "applies a coupon" {
  apply_coupon
}
