package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class BasketTest {
    @Test
    void countsItems() {
        assertEquals(2, new Basket().add("tea").add("tea").amountOf("tea"));
    }

    @Test
    void printsAReceipt() {
        assertEquals("tea, milk", new Basket().add("tea").add("milk").receipt());
    }
}
