! Every call on the sections a, b and m, which have one shape. Small whole numbers make the intrinsics exact.
    call same([rill_sum(a COMM)], [whole(sum(real(a, real64)))], 'sum')
    call same([rill_sum(a, m COMM)], [whole(sum(real(a, real64), m))], 'masked sum')
    call same([rill_mean(a, m COMM)], [whole(sum(real(a, real64), m)) / (ranks * count(m))], 'mean')
    call same([rill_dot_product(a, b, m COMM)], [whole(sum(real(a, real64) * b, m))], 'dot')
    do d = 1, size(shape(a))
      call check(all(shape(rill_sum(a, d COMM)) == shape(count(m, d))), 'shape of a sum')
      call check(all(shape(rill_mean(a, d COMM)) == shape(count(m, d))), 'shape of a mean')
      call check(all(shape(rill_dot_product(a, b, d COMM)) == shape(count(m, d))), 'shape of a dot')
      call same([rill_sum(a, d, m COMM)], [whole(sum(real(a, real64), d, m))], 'sum along')
      call same([rill_mean(a, dim=d, mask=m COMM)], &
                [whole(sum(real(a, real64), d, m)) / (ranks * count(m, d))], 'mean along')
      call same([rill_dot_product(a, b, d, m COMM)], [whole(sum(real(a, real64) * b, d, m))], 'dot along')
    end do
    totals = rill_total()
    call rill_total_add(totals(1), a, m)
    call rill_total_add_products(totals(2), a, b, m)
    call same(rill_total_round(totals), [sum(real(a, real64), m), sum(real(a, real64) * b, m)], 'totals')
#ifdef DEPOSIT
    call same(rill_deposit(a, int(b), 9, m COMM), &
              [(whole(sum(real(a, real64), m .and. int(b) == d)), d = 1, 9)], 'deposit')
#endif
  end associate
