import java.util.List;

class Example {
    record Order(String customer, int totalCents) {}

    void printLarge(List<Order> orders, int limitCents) {
        for (Order order : orders) {
            if (order.totalCents() > limitCents) {
                System.out.
            }
        }
    }
}
