import java.io.File;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** A small parser with a bug: it crashes on a discounted item whose quantity is zero. */
public class Orders {
    public static void main(String[] args) throws Exception {
        File file = new File(args[0]);
        NodeList items = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(file).getElementsByTagName("item");
        for (int i = 0; i < items.getLength(); i++) {
            Element item = (Element) items.item(i);
            NodeList discounts = item.getElementsByTagName("discount");
            if (discounts.getLength() > 0) {
                int cents = Integer.parseInt(discounts.item(0).getTextContent());
                int each = cents / Integer.parseInt(item.getAttribute("quantity"));
                System.out.println(item.getAttribute("sku") + ": " + each + " cents off each");
            }
        }
    }
}
