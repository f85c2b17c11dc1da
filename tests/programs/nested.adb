--  Ada's counterpart of nested.c. Each Step stores to pages that nothing has touched.
procedure Nested is
   type Page is array (1 .. 4096) of Character;
   type Pages is array (1 .. 16) of Page with Volatile;
   function Map (Address, Length : Long_Integer; Protection, Flags, File : Integer; Offset : Long_Integer)
     return access Pages with Import, Convention => C, External_Name => "mmap";
   Fresh : constant access Pages := Map (0, 16 * 4096, 2, 16#22#, -1, 0);

   procedure First with No_Inline;
   procedure First is
      procedure Step with No_Inline;
      procedure Step is
      begin
         for I in 1 .. 3 loop
            Fresh (I) (1) := 'x';
         end loop;
      end Step;
   begin
      Step;
   end First;

   procedure Second with No_Inline;
   procedure Second is
      procedure Step with No_Inline;
      procedure Step is
      begin
         for I in 4 .. 8 loop
            Fresh (I) (1) := 'x';
         end loop;
      end Step;
   begin
      Step;
   end Second;
begin
   First;
   Second;
end Nested;
