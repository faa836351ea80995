"""A FastAPI shop that saves an order and its job in one transaction, and reports the progress.

    uvicorn examples.shop:api

It needs fastapi, uvicorn, greenlet and an async driver: aiosqlite, or see SHOP_DATABASE_URL.
"""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from pydantic import BaseModel, Field
from sqlalchemy import String
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncSession, async_sessionmaker, create_async_engine
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from queuety import Job, JobNotFound, Queuety, current_job

DATABASE_URL = os.environ.get("SHOP_DATABASE_URL", "sqlite+aiosqlite:///shop.db")

engine = create_async_engine(DATABASE_URL)
sessions = async_sessionmaker(engine, expire_on_commit=False)
app = Queuety(DATABASE_URL)
app.on_shutdown(engine.dispose)  # each executor imports this module, and has a pool of its own


class Base(DeclarativeBase):
    pass


class Order(Base):
    __tablename__ = "orders"

    reference: Mapped[str] = mapped_column(String(40), primary_key=True)
    job_id: Mapped[int]
    parcels: Mapped[int | None]


class Line(BaseModel):
    product: str
    quantity: int = Field(gt=0, le=1000)


class Basket(BaseModel):
    reference: str = Field(min_length=1, max_length=40)
    lines: list[Line] = Field(min_length=1)


@dataclass
class PackOrder(Job):
    basket: Basket

    async def handle(self) -> None:
        lines = self.basket.lines
        for packed in range(1, len(lines) + 1):
            await asyncio.sleep(0.2)  # the warehouse at work
            current_job().progress(packed=packed, of=len(lines))
        async with sessions.begin() as session:
            order = await session.get_one(Order, self.basket.reference)
            order.parcels = sum(line.quantity for line in lines)


@asynccontextmanager
async def lifespan(api: FastAPI) -> AsyncIterator[None]:
    async with engine.begin() as connection:
        await connection.run_sync(Base.metadata.create_all)
    async with app.worker(concurrency=10):
        yield
    await engine.dispose()


async def open_session() -> AsyncIterator[AsyncSession]:
    async with sessions() as session:
        yield session


api = FastAPI(lifespan=lifespan)
Session = Annotated[AsyncSession, Depends(open_session)]


@api.post("/orders", status_code=202)
async def place_order(basket: Basket, session: Session) -> dict[str, object]:
    try:
        async with session.begin():  # both rows are committed, or neither
            job = await app.adispatch(PackOrder(basket), connection=session)
            session.add(Order(reference=basket.reference, job_id=job.id))
    except IntegrityError:
        raise HTTPException(409, "that reference has been used") from None
    return {"reference": basket.reference}


@api.get("/orders/{reference}")
async def show_order(reference: str, session: Session) -> dict[str, object]:
    order = await session.get(Order, reference)
    if order is None:
        raise HTTPException(404, "there is no such order")
    try:
        job = await app.ajob(order.job_id)
    except JobNotFound:  # finished jobs are purged in time
        return {"parcels": order.parcels}
    return {"parcels": order.parcels, "status": job.status, "progress": job.progress}
