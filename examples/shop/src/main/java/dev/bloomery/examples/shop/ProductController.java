package dev.bloomery.examples.shop;

import dev.bloomery.guard.GuardException;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/products")
class ProductController {
    record NewProduct(
            @NotBlank @Size(max = 100) String code,
            @NotBlank @Size(max = 1000) String name) {}

    private final Products products;

    ProductController(Products products) {
        this.products = products;
    }

    @GetMapping("/{id}")
    ResponseEntity<Product> byId(@PathVariable long id) {
        return ResponseEntity.of(products.byId(id));
    }

    @GetMapping
    List<Product> byCode(@RequestParam String code) {
        return products.byCode(code);
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    Product create(@Valid @RequestBody NewProduct product) {
        return products.create(product.code(), product.name());
    }

    /** An overload, or a wrapped write while Redis is down. The answer is "try again", never "not found". */
    @ExceptionHandler
    ProblemDetail unavailable(GuardException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, e.getMessage());
    }
}
