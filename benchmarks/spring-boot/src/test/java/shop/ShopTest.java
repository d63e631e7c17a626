package shop;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.web.servlet.MockMvc;

/** The four tests of a parcel's text, and the four of several tags, depend on an order. */
@SpringBootTest
@AutoConfigureMockMvc
class ShopTest {
    @Autowired
    private MockMvc shop;

    private void expect(String path, String text) throws Exception {
        shop.perform(get(path)).andExpect(content().string(text));
    }

    @Test
    void firstParcel() throws Exception {
        expect("/parcels/1", "{\"id\":1,\"grams\":100}");
    }

    @Test
    void secondParcel() throws Exception {
        expect("/parcels/2", "{\"id\":2,\"grams\":200}");
    }

    @Test
    void thirdParcel() throws Exception {
        expect("/parcels/3", "{\"id\":3,\"grams\":300}");
    }

    @Test
    void fourthParcel() throws Exception {
        expect("/parcels/4", "{\"id\":4,\"grams\":400}");
    }

    @Test
    void twoTags() throws Exception {
        expect("/tags?tag=a,b", "a,b");
    }

    @Test
    void threeTags() throws Exception {
        expect("/tags?tag=a,b,c", "a,b,c");
    }

    @Test
    void repeatedTags() throws Exception {
        expect("/tags?tag=a,b,a", "a,b");
    }

    @Test
    void numberedTags() throws Exception {
        expect("/tags?tag=1,2,3", "1,2,3");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void parcelAsTree(int id) throws Exception {
        shop.perform(get("/parcels/" + id)).andExpect(content().json("{\"id\":" + id + "}"));
    }

    @Test
    void oneTag() throws Exception {
        expect("/tags?tag=a", "a");
    }

    @Test
    void noTag() throws Exception {
        shop.perform(get("/tags")).andExpect(status().isBadRequest());
    }
}
