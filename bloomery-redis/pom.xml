<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.bloomery</groupId>
    <artifactId>bloomery-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>bloomery-redis</artifactId>
  <description>Filters that many processes share through Redis.</description>

  <properties>
    <module.name>dev.bloomery.redis</module.name>
    <unpublished>false</unpublished>
    <oldest-lettuce.groups>client</oldest-lettuce.groups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.bloomery</groupId>
      <artifactId>bloomery-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.bloomery</groupId>
      <artifactId>bloomery-guard</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.bloomery</groupId>
      <artifactId>bloomery-dedup</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <version>7.8.0.RELEASE</version>
    </dependency>
    <dependency>
      <groupId>dev.bloomery</groupId>
      <artifactId>bloomery-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The tests tagged "client" run again on the Lettuce that Spring Boot 3.5 brings. -->
          <execution>
            <id>oldest-lettuce</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>${oldest-lettuce.groups}</groups>
              <reportNameSuffix>lettuce-6.6</reportNameSuffix>
              <systemPropertyVariables>
                <lettuce.expected>6.6</lettuce.expected>
              </systemPropertyVariables>
              <classpathDependencyExcludes>
                <exclude>io.lettuce:*</exclude>
                <exclude>io.netty:*</exclude>
                <exclude>io.projectreactor:*</exclude>
              </classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <additionalClasspathDependency>
                  <groupId>io.lettuce</groupId>
                  <artifactId>lettuce-core</artifactId>
                  <version>6.6.0.RELEASE</version>
                </additionalClasspathDependency>
              </additionalClasspathDependencies>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>quick</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>oldest-lettuce</id>
                <phase>none</phase>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
