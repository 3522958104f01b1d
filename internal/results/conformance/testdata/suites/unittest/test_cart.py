import unittest


class CartTest(unittest.TestCase):
    def test_add(self):
        pass

    @unittest.skip("no carrier")
    def test_ship(self):
        pass

    def test_tax(self):
        """The total includes tax."""
        self.assertEqual(100, 119)

    def test_coupon(self):
        raise TypeError("coupon is not callable")

    def test_count(self):
        for count in (1, -1, -2):
            with self.subTest(count=count):
                self.assertGreater(count, 0)


class CheckoutTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise RuntimeError("no payment provider")

    def test_charge(self):
        pass
