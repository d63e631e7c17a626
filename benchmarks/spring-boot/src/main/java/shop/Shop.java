package shop;

import java.util.HashSet;
import java.util.List;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Shop {
    /** The context's mapper lists these fields once, and every test then shares that order. */
    public static final class Parcel {
        public int id;
        public int grams;
    }

    @GetMapping("/parcels/{id}")
    public Parcel parcel(@PathVariable("id") int id) {
        Parcel parcel = new Parcel();
        parcel.id = id;
        parcel.grams = 100 * id;
        return parcel;
    }

    @GetMapping("/tags")
    public String tags(@RequestParam("tag") List<String> tags) {
        return String.join(",", new HashSet<>(tags));
    }
}
