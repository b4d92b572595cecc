package dev.bloomery.spring.stacks;

import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import dev.bloomery.spring.GuardRead;
import java.io.Serializable;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;

@Mapper
public interface ArticleMapper extends BaseMapper<Article> {
    @Override
    @GuardRead(guard = "article", column = "id")
    Article selectById(Serializable id);

    @GuardRead(guard = "article", column = "code")
    @Select("SELECT * FROM article WHERE code = #{code} AND deleted = 0")
    Article byCode(String code);

    @Insert("""
            <script>INSERT INTO article (code, name) VALUES
            <foreach collection="all" item="one" separator=",">(#{one.code}, #{one.name})</foreach>
            ON DUPLICATE KEY UPDATE name = VALUES(name)</script>""")
    int upsert(@Param("all") List<Article> articles);
}
