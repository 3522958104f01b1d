package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Ignore;
import org.junit.Test;

public class CartTest {
    private static int attemptCount;

    @Test
    public void addsAnItem() {}

    @Test
    @Ignore
    public void shipsAbroad() {}

    @Test
    public void includesTax() {
        assertEquals(119, 100);
    }

    @Test
    public void appliesACoupon() {
        throw new IllegalStateException("coupon has no kind", new NullPointerException("kind"));
    }

    @Test
    public void reservesStock() {
        if (attemptCount++ == 0) {
            throw new IllegalStateException("stock service is not ready");
        }
    }
}
