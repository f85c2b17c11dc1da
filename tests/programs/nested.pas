{ Pascal's counterpart of nested.c. Each Step stores to pages that nothing has touched. }
program Nested;

uses BaseUnix;

var Fresh: PChar;

procedure First(Count: Integer);
  procedure Step;
  var I: Integer;
  begin
    for I := 1 to Count do Fresh[I * 4096] := 'x';
  end;
begin
  Step;
end;

procedure Second(Count: Integer);
  procedure Step(From: Integer);
  var I: Integer;
  begin
    for I := 1 to Count do Fresh[(From + I) * 4096] := 'x';
  end;
begin
  Step(3);
end;

begin
  Fresh := Fpmmap(nil, 16 * 4096, PROT_WRITE, MAP_PRIVATE or MAP_ANONYMOUS, -1, 0);
  First(3);
  Second(5);
end.
