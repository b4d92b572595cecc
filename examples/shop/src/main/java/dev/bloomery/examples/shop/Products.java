package dev.bloomery.examples.shop;

import dev.bloomery.spring.GuardRead;
import dev.bloomery.spring.GuardWrite;
import java.util.List;
import java.util.Optional;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

@Service
public class Products {
    private final JdbcClient jdbc;

    Products(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @GuardRead(guard = "products", column = "id", key = "#id")
    @Cacheable("products")
    public Optional<Product> byId(long id) {
        return jdbc.sql("SELECT * FROM product WHERE id = ?")
                .param(id)
                .query(Product.class)
                .optional();
    }

    /** The column has no index, so each query that the guard saves is a scan of the whole table. */
    @GuardRead(guard = "products", column = "code", key = "#code", cacheAbsences = true)
    public List<Product> byCode(String code) {
        return jdbc.sql("SELECT * FROM product WHERE code = ? ORDER BY id LIMIT 100")
                .param(code)
                .query(Product.class)
                .list();
    }

    /**
     * The guard reads the code, and the id that the database made, from the result. A guard that follows the change log needs no
     * such annotation. It is here for the profiles that do not.
     */
    @GuardWrite(guard = "products")
    public Product create(String code, String name) {
        return jdbc.sql("INSERT INTO product (code, name) VALUES (?, ?) RETURNING *")
                .params(code, name)
                .query(Product.class)
                .single();
    }
}
