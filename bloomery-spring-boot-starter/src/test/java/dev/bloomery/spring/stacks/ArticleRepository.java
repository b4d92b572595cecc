package dev.bloomery.spring.stacks;

import dev.bloomery.spring.GuardRead;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

public interface ArticleRepository extends JpaRepository<Article, Long> {
    @Override
    @GuardRead(guard = "article", column = "id")
    Optional<Article> findById(Long id);

    @GuardRead(guard = "article", column = "code")
    Optional<Article> findByCode(String code);
}
