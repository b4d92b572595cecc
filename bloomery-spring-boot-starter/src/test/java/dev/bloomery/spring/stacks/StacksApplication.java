package dev.bloomery.spring.stacks;

import com.alibaba.druid.pool.DruidDataSource;
import com.baomidou.mybatisplus.spring.MybatisSqlSessionFactoryBean;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Mapper;
import org.mybatis.spring.annotation.MapperScan;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** MyBatis-Plus and JPA on a Druid pool, with no annotation on any write. */
@SpringBootApplication
@MapperScan(annotationClass = Mapper.class)
public class StacksApplication {
    @Bean
    @ConfigurationProperties("spring.datasource.druid")
    DruidDataSource dataSource() {
        return new DruidDataSource();
    }

    @Bean
    MybatisSqlSessionFactoryBean sqlSessionFactory(DataSource dataSource) {
        MybatisSqlSessionFactoryBean factory = new MybatisSqlSessionFactoryBean();
        factory.setDataSource(dataSource);
        return factory;
    }
}
